PYTHON ?= python3
VENV ?= .venv
WORKERS ?= 2

BIN := $(abspath $(VENV))/bin
INSTALL := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check -c constraints.txt
# PyTorch would otherwise take every core in each worker.
PYTEST := OMP_NUM_THREADS=1 "$(BIN)/pytest" -n $(WORKERS) --dist worksteal
# RLlib pins an older Gymnasium, so other people's trainers get an environment of their own.
TRAINERS := $(VENV)/trainers
FOLDERS := envs agents benchmarks training app

.PHONY: demo quick test cluster trainers notebooks soak baselines lint style types imports
.NOTPARALLEL:

demo: $(VENV)/core.stamp
	"$(BIN)/pastryzoo" match patissier heuristic random random random --games 2000 --seed 0
	"$(BIN)/pastryzoo" match sweet_mess heuristic random random random --games 200 --seed 0
	rm -rf runs/demo
	"$(BIN)/pastryzoo" arena patissier --players 2 --agents heuristic hoarder trendsetter spender random --games 1000 --out runs/demo/patissier
	"$(BIN)/pastryzoo" arena sweet_mess --players 2 --agents heuristic rusher preserver showstopper random --games 400 --out runs/demo/sweet_mess

quick: $(VENV)/dev.stamp
	$(PYTEST) tests/compatibility tests/envs/patissier tests/envs/sweet_mess tests/envs/test_*.py \
		tests/agents/runner tests/benchmarks/test_match.py tests/training/test_buffer.py

test: $(VENV)/dev.stamp
	$(PYTEST)
	NUMBA_BOUNDSCHECK=1 $(PYTEST) -m "bounds and not soak"

# Ray probes outside addresses, so its tests get a network with nothing but loopback.
cluster: $(VENV)/dev.stamp
	OMP_NUM_THREADS=1 "$(BIN)/python" tools/loopback_only.py "$(BIN)/pytest" tests/benchmarks/execution/cluster

trainers: $(TRAINERS)/trainers.stamp
	OMP_NUM_THREADS=1 "$(BIN)/python" tools/loopback_only.py "$(TRAINERS)/bin/pytest" tests/docs/trainers

notebooks: $(VENV)/dev.stamp
	OMP_NUM_THREADS=1 "$(BIN)/jupyter-execute" notebooks/*.ipynb

soak: $(VENV)/dev.stamp
	$(PYTEST) -m soak

baselines: $(VENV)/core.stamp
	"$(BIN)/python" -m pastryzoo.benchmarks.suite.refresh

lint: style types imports

style: $(VENV)/dev.stamp
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .

# mypy does not follow setuptools' package-dir, and would pass while checking nothing. So these
# two run in a temporary folder where pastryzoo/X is a link to the folder X.
AMONG_LINKS = links=$$(mktemp -d) && trap 'rm -rf "$$links"' EXIT && mkdir "$$links/pastryzoo" \
	&& ln -s $(foreach folder,$(FOLDERS),"$(CURDIR)/$(folder)") "$$links/pastryzoo" \
	&& cd "$$links" &&

types: $(VENV)/dev.stamp
	@$(AMONG_LINKS) "$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" \
		--cache-dir "$(CURDIR)/.mypy_cache" -p pastryzoo

imports: $(VENV)/dev.stamp
	@$(AMONG_LINKS) "$(BIN)/lint-imports" --no-cache "$(CURDIR)/pyproject.toml"

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit("pastryzoo needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/core.stamp: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) -e .
	touch $@

$(VENV)/dev.stamp: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) -e ".[train,llm,ray,openspiel,bench,dev]"
	touch $@ $(VENV)/core.stamp

$(TRAINERS)/trainers.stamp: pyproject.toml constraints.txt tests/docs/trainers/constraints.txt | $(VENV)/pyvenv.cfg
	$(PYTHON) -m venv $(TRAINERS)
	grep -v '^gymnasium==' constraints.txt | cat - tests/docs/trainers/constraints.txt > $(TRAINERS)/constraints.txt
	"$(TRAINERS)/bin/python" -m pip install --quiet --disable-pip-version-check \
		-c $(TRAINERS)/constraints.txt -e . "ray[rllib]" torch torchrl pytest
	touch $@
