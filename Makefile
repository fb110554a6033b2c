PYTHON ?= python3
BIN := .venv/bin
EVERYTHING := .[all,train,dev]
PROTOS := $(if $(ONLY),proto/stormplan/v1/$(ONLY).proto,$(wildcard proto/stormplan/v1/*.proto))
export PATH := $(CURDIR)/.venv/tools/bin:$(PATH):/usr/sbin

unexport PYTHONDONTWRITEBYTECODE

# Compiled now, so that the first command starts as quickly as any other.
define install
$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -e '$(1)'
$(BIN)/python -m compileall -q src services
touch $@
endef

.PHONY: demo drill install test lint bench soak protos tools lock

demo: .venv/base.stamp
	$(BIN)/stormplan plan examples/uscg_165_781.md --level YANKEE --out out/demo

install: .venv/all.stamp
	-.ci/install-tools servers

test: lint tools
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: .venv/dev.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint

bench: .venv/dev.stamp tools
	@$(BIN)/python -m benchmarks $(ONLY)

soak: .venv/dev.stamp tools
	@$(BIN)/python -m drill.soak

drill: .venv/all.stamp tools
	$(BIN)/python -m drill cluster
	$(BIN)/python -m drill host --messages 5000

protos: .venv/dev.stamp
	$(BIN)/buf lint $(if $(ONLY),--path $(PROTOS))
	$(BIN)/python -m grpc_tools.protoc -Iproto --python_out=src --pyi_out=src $(PROTOS)

# Keeps the versions that are there, unless given UPGRADE=1.
lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra all --group image-extractor-gpu \
		--python-version 3.11 --python-platform x86_64-manylinux_2_36 --no-annotate \
		--custom-compile-command 'make lock' $(if $(UPGRADE),--upgrade) -o deploy/versions.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

tools: | $(BIN)/uv
	@.ci/install-tools

.venv/base.stamp: pyproject.toml | $(BIN)/uv
	$(call install,.)

.venv/all.stamp: pyproject.toml | $(BIN)/uv
	$(call install,.[all])

# pip, unlike uv, honours a machine's own choice of torch build.
.venv/dev.stamp: pyproject.toml | $(BIN)/uv
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile torch==2.13.0
	$(call install,$(EVERYTHING))
