PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed
PROTOS := $(wildcard proto/kgfusion/v1/*.proto)
BUF := npx --yes @bufbuild/buf@1.76.0
ASYNC_TYPES := clients/kgfusion/client/aio.pyi

# Writes the Python stubs and their types under the folder $(1).
generate = $(BIN)/python -m grpc_tools.protoc --proto_path=proto \
	--plugin=$(BIN)/protoc-gen-mypy --plugin=$(BIN)/protoc-gen-mypy_grpc \
	--python_out=$(1) --grpc_python_out=$(1) --mypy_out=quiet:$(1) --mypy_grpc_out=quiet:$(1) $(PROTOS)

.PHONY: demo test install example-tools lint lint-protos stubs check-stubs

demo: install
	$(BIN)/kgfusion demo

test: install
	$(BIN)/pytest

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kgfusion needs Python 3.11 or newer: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# What the tests of the examples need. Without it they skip. Needs Node.js and micromamba.
example-tools: examples/node/node_modules/.package-lock.json .tools/bin/grpcurl

examples/node/node_modules/.package-lock.json: examples/node/package-lock.json
	cd examples/node && npm ci --ignore-scripts --no-audit --no-fund

.tools/bin/grpcurl:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.tools" --override-channels --channel conda-forge grpcurl

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs Node.js.
lint-protos:
	$(BUF) lint
	$(BUF) format --diff --exit-code

stubs: install
	$(call generate,proto)
	$(BIN)/python clients/build-scripts/async_types.py > $(ASYNC_TYPES)

check-stubs: install
	fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && $(call generate,"$$fresh") && \
	diff --recursive --exclude='*.proto' --exclude='__*' --exclude=py.typed "$$fresh/kgfusion" proto/kgfusion
	$(BIN)/python clients/build-scripts/async_types.py | diff - $(ASYNC_TYPES)
