# shellcheck shell=bash
# Source this from bash to get a real model server for the tests: llama.cpp with SmolLM2-135M-Instruct.
# It exports SYMDIAG_TEST_SERVER, and stops the server when the shell exits (or on `llama_stop`).
# Downloads are kept in SYMDIAG_LLAMA_DIR.

llama_scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
llama_dir=${SYMDIAG_LLAMA_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/symdiag-ci}
llama_model=$llama_dir/smollm2-135m-instruct.gguf

# Puts Python packages in a venv of their own, away from the one under test.
llama_tools() {
    python3 -m venv "$llama_dir/tools" &&
        "$llama_dir/tools/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
}

llama_install() {
    [ -e "$llama_dir/llama/installed" ] && return
    rm -rf "$llama_dir/llama"
    local spec='llama.cpp * cpu*'
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$llama_dir/llama" --override-channels -c conda-forge "$spec" || return
    else
        llama_tools py-rattler || return
        "$llama_dir/tools/bin/python" "$llama_scripts/conda_install.py" "$spec" "$llama_dir/llama" || return
    fi
    touch "$llama_dir/llama/installed"
}

llama_convert() {
    [ -e "$llama_model" ] && return
    llama_tools gguf huggingface_hub numpy &&
        "$llama_dir/tools/bin/python" "$llama_scripts/make_gguf.py" "$llama_model"
}

llama_stop() {
    [ -n "${llama_pid:-}" ] || return 0
    kill "$llama_pid" 2>/dev/null || true
    wait "$llama_pid" 2>/dev/null || true
    unset llama_pid SYMDIAG_TEST_SERVER
}

# Adds to the caller's EXIT trap, whose command is the third word that `trap -p` prints.
llama_stop_on_exit() {
    eval "set -- $(trap -p EXIT)"
    # shellcheck disable=SC2064
    trap "${3:-:}"$'\n'llama_stop EXIT
}

llama_is_healthy() {
    python3 - "$1" 2>/dev/null <<'PYTHON'
import http.client, sys
connection = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]), timeout=2)
connection.request("GET", "/health")
sys.exit(connection.getresponse().status != 200)
PYTHON
}

llama_start() {
    local port deadline=$((SECONDS + 120))
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])') || return
    # Each of the two slots, one for each branch, gets the model's whole context of 8,192 tokens.
    # This model tends to repeat itself for ever, so replies are capped.
    # This build uses no AVX, and generates faster without flash attention or 16-bit caches.
    "$llama_dir/llama/bin/llama-server" --model "$llama_model" --alias smollm2 --host 127.0.0.1 --port "$port" \
        --parallel 2 --ctx-size 16384 --n-predict 192 --flash-attn off --cache-type-k f32 --cache-type-v f32 \
        >"$llama_dir/server.log" 2>&1 </dev/null &
    llama_pid=$!
    llama_stop_on_exit
    until llama_is_healthy "$port"; do
        if ! kill -0 "$llama_pid" 2>/dev/null || ((SECONDS > deadline)); then
            echo "llama-server did not start. The end of $llama_dir/server.log:" >&2
            tail -n 20 "$llama_dir/server.log" >&2
            llama_stop
            return 1
        fi
        sleep 0.5
    done
    export SYMDIAG_TEST_SERVER=http://127.0.0.1:$port/v1
}

# Not one && list: a caller's `set -e` overlooks a failure in the middle of one.
mkdir -p "$llama_dir" || return
llama_install || return
llama_convert || return
llama_start
