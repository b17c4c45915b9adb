"""Global search: particle swarms and simulated annealing."""
