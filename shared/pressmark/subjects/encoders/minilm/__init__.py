"""The default English encoder in kernels of our own, for x86 processors with AVX2 or better.

They follow its ONNX network step by step, with the same weights and the same rule of quantising, so their
vectors and onnxruntime's can be used together. Every such processor computes the same bits.
"""

CHECKSUM = "4420526bc35fae59764afcc87eda8957e06fef2ccadd9ef59e4e4847956bc24f"
"""That of the stored encoder, in the revision that `fetching` pins."""
