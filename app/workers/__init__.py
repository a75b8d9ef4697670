"""Making blocks in other processes, for the server and for the Panel component."""
