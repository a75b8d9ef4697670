"""The guided tour's questions and answers."""
