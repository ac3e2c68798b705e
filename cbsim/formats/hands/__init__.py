"""Reading files of hands for `cbsim batch`. Every format becomes a `HandTable`: a stream of rows of cells.

- `files`: the way in. It recognises the format and calls its reader.
- `rows`: `HandTable` and `HandRow`, and the names of the columns that cbsim reads.
- `text_tables`: CSV, TSV, and plain lists with a hand on each line.
- `json_tables`: JSON Lines and JSON arrays.
- `sheets`: finding the table in a workbook or a Parquet file.
- `workbooks`: getting the cells out of .xlsx, .ods and .xls files, for `sheets`.
- `pbn`: the hands of a PBN file.

To add a format, write a module whose reader returns a `HandTable`, and call it from `files`. A reader leaves
its cells as they were written. `studies/batch` turns them into positions.
"""
