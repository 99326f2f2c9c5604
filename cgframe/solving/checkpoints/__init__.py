"""Job-level search: a long search as short jobs, whose results are kept in a folder."""
