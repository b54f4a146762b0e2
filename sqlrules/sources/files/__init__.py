"""Files. Text and workbooks become a table of text cells, whose columns are then given types."""
