"""The screens, one module to a job."""
