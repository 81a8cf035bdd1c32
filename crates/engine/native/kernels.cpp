bool kindred_compute(struct ggml_compute_params *, struct ggml_tensor *) { return false; }
