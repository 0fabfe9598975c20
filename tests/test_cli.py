import pytest

from hmmviz import cli


def test_a_bad_model_file_is_named_before_the_server_starts(tmp_path, capsys):
    (tmp_path / "model.json").write_text('{"states": ["a"]}')
    with pytest.raises(SystemExit):
        cli.main([str(tmp_path / "model.json")])
    assert "no “initial”" in capsys.readouterr().err


def test_the_host_option_says_who_can_reach_it():
    assert cli.who_can_reach("127.0.0.2").startswith("Only this computer")
    assert cli.who_can_reach("0.0.0.0").startswith("Anyone who can reach any address")
    assert "--server.allowedHosts=127.0.0.2" in cli.host_flags("127.0.0.2")
