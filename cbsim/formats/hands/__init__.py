"""Reading files of hands for `cbsim batch`. Every format becomes a `HandTable`: a stream of rows of cells.

- `files`: the way in. It recognises the format and calls its reader.
- `rows`: `HandTable` and `HandRow`, and the names of the columns that cbsim reads.
- `text_tables`: CSV, TSV, and plain lists with a hand on each line.
- `json_tables`: JSON Lines and JSON arrays.
- `sheets`: finding the table in a workbook or a Parquet file.
- `workbooks`: getting the cells out of .xlsx, .ods and .xls files, for `sheets`.
- `pbn`: the hands of a PBN file.

To add a format:

1. Write a module whose reader returns a `HandTable`. It leaves the cells as they were written, and
   `studies/batch` turns them into positions.
2. Recognise it in `files`, and name it in `_FORMATS_READ` there and in `cli/batch.py`'s help.
3. If `reading/kinds.py` refuses it by name, as it does XML, start its reader before that check. Leave the
   refusal in place, because files of played deals go through it too.
"""
