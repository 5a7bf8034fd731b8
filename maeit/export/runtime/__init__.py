"""The helpers that are copied into exported Python scripts. They use nothing else of maeit's but what is copied too."""
