"""What makes and checks the recorded results. Run each as `python -m experiments.…`."""
