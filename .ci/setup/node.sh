# OpenClaw and the AI SDK need a newer Node than the packages do. The tests also run pnpm by name.
if [ ! -x "$CI_CACHE/tools/bin/node" ]; then
  micromamba create --yes --quiet --prefix "$CI_CACHE/tools" --override-channels --channel conda-forge nodejs=24 postgresql
fi
export PATH="$CI_CACHE/tools/bin:$PATH"
command -v pnpm >/dev/null || npm install --global --prefix "$CI_CACHE/tools" --loglevel error pnpm@12
