"""The default English encoder in kernels of our own, for processors with AVX-512 VNNI.

They follow its ONNX network step by step, with the same weights and the same rule of quantising, in less than
half of onnxruntime's time. So vectors from either can be used together.
"""

CHECKSUM = "4420526bc35fae59764afcc87eda8957e06fef2ccadd9ef59e4e4847956bc24f"
"""That of the stored encoder, in the revision that `fetching` pins."""
