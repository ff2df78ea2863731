# The RAG engine's integration tests download its local models on first use, and keep them here.
export CTXENGINE_MODELS="$CI_CACHE/models"
