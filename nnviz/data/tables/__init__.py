"""Tables as people save them.

A file becomes a `Workbook` of sheets of text cells. `layout` finds the header and the rows of data, `columns` finds
what each column holds, `labels` and `roles` guess what each is for, and `reading` makes samples of them.
"""
