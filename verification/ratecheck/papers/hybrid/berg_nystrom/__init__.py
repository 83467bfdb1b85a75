"""Berg and Nystrom's scheme."""
