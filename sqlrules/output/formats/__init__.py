"""The file formats of an export. Each module has a `write(rows, file)`."""
