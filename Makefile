PYTHON ?= python3
BIN := .venv/bin

# With a worker on every core, a matrix product's own threads would only wait for each other.
PYTEST := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --dist=worksteal

.PHONY: run test quick lint bench pictures

run: .venv/.app
	$(BIN)/streamlit run app.py

test: .venv/.test
	$(PYTEST)

quick: .venv/.test
	$(PYTEST) --ignore=tests/browser

lint: .venv/.lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint hmmviz/ui/frontend
	npx prettier --check --print-width=120 "hmmviz/ui/frontend/*.js"

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(PARTS)

pictures: .venv/.test
	$(BIN)/python -m docs.pictures

.venv/.app: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hmmviz needs Python 3.11 or later: make PYTHON=python3.12 run")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/.%: .venv/.app pyproject.toml
	$(BIN)/python -m pip install --quiet --group $*
	touch $@

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
