"""Random tables and sequences, written as pandas, NumPy and openpyxl write them."""

import io

import numpy as np
import openpyxl
import pandas as pd

from hmmviz import HMM

NAME_SETS = (
    ["calm", "gusty", "still", "storm", "breeze"],
    ["Low tide", "High tide", "Slack", "Ebb", "Spring tide"],
    list("ACGTU"),
    list("01234"),
    list("12345"),
    ["S1", "S2", "S3", "S4", "S5"],
    ["Früh", "Spät", "晴れ", "дождь", "½"],
    [">10", "<5", "5-10", ">=20", "+"],
    ["cold, wet", "hot; dry", 'the "mild"', "it's", "a|b"],
    ["=A1", "-", "@home", "# 1", "(x)"],
    ["cat", "cathedral", "Narrow", "None", "NA"],
    ["All", "Total", "Sum", "state", "time"],
    ["0.5", "1.5", "10", "2024", "1/2"],
    ["[a]", "{b}", "x = 1", "...", "> y"],
)
ORDINARY = 7


def random_names(random, sets=NAME_SETS):
    names = sets[random.integers(len(sets))]
    count = random.integers(2, len(names) + 1)
    return names[:count] if names[0].isdecimal() else random.permutation(names)[:count].tolist()


def random_rows(random, height, width):
    """Rows of hundredths that sum to 1, with many zeros."""
    leanings = random.dirichlet(np.full(width, 0.4), height)
    return np.array([random.multinomial(100, row) for row in leanings]) / 100


def random_hmm(random, sets=NAME_SETS):
    states = random_names(random, sets)
    symbols = random_names(random, sets)
    size = len(states)
    start = random_rows(random, 1, size)[0]
    return HMM(states, symbols, start, random_rows(random, size, size), random_rows(random, size, len(symbols)))


def model_of(symbols):
    return HMM(["s"], symbols, [1], [[1]], [[1 / len(symbols)] * len(symbols)])


def workbook(rows, **more_sheets):
    book = openpyxl.Workbook()
    sheets = [(book.active, rows), *((book.create_sheet(name), more) for name, more in more_sheets.items())]
    for sheet, content in sheets:
        for row in content:
            sheet.append(list(row))
    return saved(book)


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def excel(frame, **options):
    data = io.BytesIO()
    frame.to_excel(data, **options)
    return data.getvalue()


def savetxt(values, **options):
    text = io.StringIO()
    np.savetxt(text, values, **options)
    return text.getvalue()


def edges(frame):
    return frame.rename_axis(index="from", columns="to").stack().rename("p").loc[lambda p: p > 0].to_csv()


def titled(frames, write):
    return "\n".join(f"{title}\n{write(frame)}\n" for title, frame in frames.items())


def sheets(frames):
    data = io.BytesIO()
    with pd.ExcelWriter(data) as writer:
        for title, frame in frames.items():
            frame.to_excel(writer, sheet_name=title)
    return data.getvalue()


def long_frame(sequences):
    rows = [(n, t, symbol) for n, sequence in enumerate(sequences, 1) for t, symbol in enumerate(sequence, 1)]
    return pd.DataFrame(rows, columns=["id", "t", "symbol"])


LABELLED = {
    "csv": lambda frame: frame.to_csv(),
    "tsv": lambda frame: frame.to_csv(sep="\t"),
    "decimal commas": lambda frame: frame.to_csv(sep=";", decimal=","),
    "quoted": lambda frame: frame.to_csv(quoting=2),
    "named index": lambda frame: frame.rename_axis("from").to_csv(),
    "reset index": lambda frame: frame.reset_index().to_csv(),
    "blank zeros": lambda frame: frame.replace(0, np.nan).to_csv(),
    "columns reversed": lambda frame: frame.iloc[:, ::-1].to_csv(),
    "printed": lambda frame: frame.to_string(),
    "printed with axes": lambda frame: frame.rename_axis(index="today", columns="tomorrow").to_string(),
    "json": lambda frame: frame.to_json(orient="index", force_ascii=False),
    "edges": edges,
    "xlsx": excel,
    "xlsx with a margin": lambda frame: excel(frame.replace(0, np.nan), startrow=2, startcol=1),
}
BARE = {
    "savetxt": savetxt,
    "savetxt csv": lambda values: savetxt(values, fmt="%g", delimiter=","),
    "print": str,
    "repr": repr,
    "list": lambda values: f"P = {values.tolist()}",
    "frame": lambda values: pd.DataFrame(values).to_csv(),
    "frame without index": lambda values: pd.DataFrame(values).to_csv(index=False),
    "frame without header": lambda values: pd.DataFrame(values).to_csv(header=False),
    "printed frame": lambda values: pd.DataFrame(values).to_string(),
    "xlsx": lambda values: workbook(values.tolist()),
}
WHOLE_MODELS = {
    "stacked": lambda frames: titled(frames, pd.DataFrame.to_csv),
    "stacked tsv": lambda frames: titled(frames, lambda frame: frame.to_csv(sep="\t")),
    "dicts": lambda frames: "\n".join(f"{title} = {frame.to_dict('index')}" for title, frame in frames.items()),
    "sheets": sheets,
}
ONE_SEQUENCE = {
    "named": lambda series: series.rename("obs").to_csv(index=False),
    "other header": lambda series: series.rename("weather").to_csv(index=False),
    "indexed": lambda series: series.to_csv(),
    "no header": lambda series: series.to_csv(index=False, header=False),
    "dated": lambda series: series.set_axis(pd.date_range("2024-01-30", periods=len(series))).rename("sky").to_csv(),
    "list": lambda series: repr([None if pd.isna(item) else item for item in series]),
    "xlsx": lambda series: excel(series.rename("obs")),
}
MANY_SEQUENCES = {
    "long": lambda sequences: long_frame(sequences).to_csv(index=False),
    "long with index": lambda sequences: long_frame(sequences).to_csv(sep="\t"),
    "long by time": lambda sequences: long_frame(sequences).sort_values(["t", "id"]).to_csv(index=False),
    "merged ids": lambda sequences: excel(long_frame(sequences).set_index(["id", "t"])),
    "wide": lambda sequences: pd.DataFrame(map(pd.Series, sequences)).to_csv(),
    "lists": repr,
}
NUMBERS = {
    "savetxt": lambda series: savetxt(series.to_numpy()),
    "named": lambda series: series.rename("flow").to_csv(index=False),
    "indexed": lambda series: series.to_csv(),
    "years": lambda series: series.set_axis(1990 + series.index).rename_axis("year").to_csv(sep=";", decimal=","),
    "dated": lambda series: series.set_axis(pd.date_range("2024-01-30", periods=len(series))).rename("v").to_csv(),
    "print": lambda series: str(series.to_numpy()),
    "xlsx": lambda series: excel(series.rename("flow")),
}
