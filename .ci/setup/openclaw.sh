# Installs the two OpenClaw releases that the integration tests drive. They are large, so they
# live in the cache and not in the workspace, and none of their install scripts runs.
export CTXENGINE_OPENCLAW="$CI_CACHE/openclaw"

install_openclaw() {
  local folder="$CTXENGINE_OPENCLAW/$1"
  [ -f "$folder/.installed" ] && return
  mkdir -p "$folder" &&
    npm install "openclaw@$1" --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error &&
    touch "$folder/.installed"
}

install_openclaw 2026.9.6 &
newer_install=$!
install_openclaw 2026.6.11
wait "$newer_install"
