"""What kernels compute, in terms that several back ends share."""
