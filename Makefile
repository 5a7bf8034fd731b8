PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
DATA ?= $(wildcard datasets/train)

.PHONY: demo test weights

demo: $(VENV)/plain.installed
	mkdir -p demo
	$(BIN)/maeit extract datasets/sample/sample.mp4 -o demo/case.json --annotate demo/annotated.mp4
	$(BIN)/maeit replay demo/case.json --robot sim --film demo/rehearsal.mp4

test: $(VENV)/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

weights: $(VENV)/train.installed
	$(BIN)/maeit train -o weights $(if $(DATA),--data "$(DATA)")

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/%.installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter plain,$*),,[$*])"
	touch $@
