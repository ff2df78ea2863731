# The inspector's tests drive Debian's Chromium through playwright-core, which downloads no browser.
if ! command -v chromium >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi
CTXENGINE_CHROMIUM="$(command -v chromium)"
export CTXENGINE_CHROMIUM
