"""Reading and writing people's files: safe writes, tables, quoting and limits."""
