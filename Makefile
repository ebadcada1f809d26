PYTHON ?= python3
BIN := .venv/bin
UV := .venv/uv/bin/uv
INSTALL := $(UV) pip install --quiet --python $(BIN)/python --compile-bytecode
COMPILED := $(shell grep -rlx 'import cython' --include='*.py' pagebeam) $(shell find pagebeam -name '*.pxd')

.PHONY: setup tools models run test test-flink test-wheels lint format bench classifier pins

setup: .venv/compiled
	@# Where Python is told to write no bytecode, each worker would compile these anew.
	@$(BIN)/python -m compileall -q pagebeam pipeline runners transforms
	@scripts/install-programs tesseract

tools: .venv/tools

models: .venv/models/fetched

run: setup
	$(BIN)/python -m samples.make out/samples
	$(BIN)/pagebeam run out/samples -o out/lake --format ndjson --format parquet --format markdown
	@tail -n +1 out/lake/markdown/*.md

test: setup tools models
	@scripts/install-programs tests
	$(BIN)/pytest -n 2 --durations=15

test-flink: setup tools
	@scripts/install-programs flink && scripts/install-flink
	scripts/on-loopback $(BIN)/pytest -m flink -k '$(ONLY)' tests/runners/test_flink.py

test-wheels: setup tools models
	$(BIN)/pytest -n 2 -m wheels -k '$(ONLY)' tests/test_wheels.py

lint: tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@scripts/typing-tree build/typing
	cd build/typing && $(abspath $(BIN))/mypy --config-file $(abspath pyproject.toml) -p pagebeam

format: tools
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .

bench: setup tools models
	PAGEBEAM_CORPUS=$${PAGEBEAM_CORPUS:-../shared/corpus} $(BIN)/python -m benchmarks.speed $(GROUPS)

classifier: setup tools
	@scripts/install-programs training
	$(UV) pip install --quiet --python $(BIN)/python --group training -c requirements.txt
	PAGEBEAM_CORPUS=$${PAGEBEAM_CORPUS:-../shared/corpus} $(BIN)/python -m training

pins: $(UV)
	$(UV) pip compile --quiet pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements.txt

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --target .venv/uv uv

.venv/installed: requirements.txt pyproject.toml | $(UV)
	$(INSTALL) --constraints requirements.txt --requirements pyproject.toml --group setup
	PAGEBEAM_COMPILE_LATER=1 $(INSTALL) --no-deps --no-build-isolation --editable .
	@touch $@

# Every extra, and all that the tests and benchmarks use.
.venv/tools: .venv/installed
	$(INSTALL) --requirements requirements.txt
	@touch $@

.venv/models/fetched: pagebeam/ocr/ppocr/models.py | .venv/compiled .venv/tools
	$(BIN)/python scripts/fetch_test_models.py $(UV) .venv/models
	@touch $@

.venv/compiled: .venv/installed $(COMPILED)
	@# An extension whose source is gone, or no longer compiled, would still be imported.
	@find pagebeam -name '*.so' | while read -r built; do grep -qsx 'import cython' "$${built%%.*}.py" || rm "$$built"; done
	$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@
