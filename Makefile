PROFILE ?= quick
VENV := $(CURDIR)/.venv
BIN := $(VENV)/bin
PLATFORM ?= $(shell uname -s)-$(shell uname -m)
# conda-forge builds fairseq for these alone. Elsewhere pip serves.
ifneq ($(filter $(PLATFORM),Linux-x86_64 Darwin-x86_64 Darwin-arm64),)
CONDA ?= $(or $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) 2>/dev/null))),$(MAMBA_EXE),$(CONDA_EXE))
endif
# The stamp names the kind of environment, so that installing micromamba later makes a new one.
READY := .venv/.ready-$(if $(CONDA),conda,pip)

.PHONY: book check lab pdf test test-slow setup

book: $(READY)
	@"$(BIN)/paradox" book --profile $(PROFILE)

pdf: $(READY)
	@"$(BIN)/paradox" book --profile $(PROFILE) --pdf

check: $(READY)
	@"$(BIN)/python" -m paradox.findings check

lab: $(READY)
	JUPYTER_PREFER_ENV_PATH=1 "$(BIN)/jupyter" lab --allow-root notebooks

test: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/paradox" book --profile quick $(if $(shell command -v chromium),--pdf)
	OMP_NUM_THREADS=1 "$(BIN)/pytest" --numprocesses logical --maxprocesses 4 --dist worksteal

test-slow: $(READY)
	"$(BIN)/python" -m pip install --quiet --editable '.[hf,parser,slow]'
	"$(BIN)/paradox" book --profile quick
	"$(BIN)/pytest" -m slow

setup: $(READY)

$(READY): environment.yml pyproject.toml
	rm -rf .venv
ifeq ($(CONDA),)
	python3 -m venv .venv
	"$(BIN)/python" -m pip install --quiet --editable '.[book,test,train]'
	"$(BIN)/python" -m pip install --quiet --no-deps fairseq==0.12.2 \
		|| echo "fairseq could not be compiled, so all but training will work. It needs a C++ compiler."
else
	@# MKL exists only for x86, so environment.yml cannot ask for it. It admits PyTorch's CUDA builds too.
	mkdir -p _build
	{ cat environment.yml; [ "$$(uname -m)" != x86_64 ] || echo '  - libblas=*=*mkl'; } > _build/environment.yml
	"$(CONDA)" env create --yes --quiet --prefix "$(VENV)" --file _build/environment.yml
	"$(BIN)/python" -m pip install --quiet --editable '.[book,test,hf,findings]'
endif
	touch $@
