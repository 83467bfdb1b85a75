"""The hybrid DNN-FEM scheme (4.9)-(4.10)."""
