# The summarizing engine's integration test runs SmolLM2 in llama.cpp's server, which it starts itself.
export CTXENGINE_LLAMA_SERVER="$CI_CACHE/llama/bin/llama-server"
export CTXENGINE_SUMMARIZER_MODEL="$CI_CACHE/smollm2-135m-instruct.gguf"

if [ ! -x "$CTXENGINE_LLAMA_SERVER" ]; then
  micromamba create -y -q -p "$CI_CACHE/llama" -c conda-forge "llama.cpp=*=cpu*" "python=3.12" pip >/dev/null
fi
if [ ! -f "$CTXENGINE_SUMMARIZER_MODEL" ]; then
  "$CI_CACHE/llama/bin/python" -m pip install -q --root-user-action ignore gguf huggingface_hub safetensors
  "$CI_CACHE/llama/bin/python" engines/summarizing/test/fetch_model.py "$CTXENGINE_SUMMARIZER_MODEL"
fi
