"""What every stage stands on: kernels, text buffers, the word table, threads, model files."""
