# shellcheck shell=bash
# A real PostgreSQL for the integration tests. Those that restart a server start their own from the same programs.
if ! command -v initdb >/dev/null; then
  [ -x "$CI_CACHE/postgres/bin/initdb" ] ||
    micromamba create --yes --quiet --prefix "$CI_CACHE/postgres" --override-channels --channel conda-forge postgresql
  export PATH="$PATH:$CI_CACHE/postgres/bin"
fi

postgres_dir=$(mktemp -d)
postgres_port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close(); })')
packages/test/postgres.sh start "$postgres_dir" "$postgres_port"
cleanups+=("$PWD/packages/test/postgres.sh stop $postgres_dir $postgres_port")
export CTXENGINE_POSTGRES_URL="postgres://postgres@127.0.0.1:$postgres_port/postgres"
