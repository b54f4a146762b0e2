-- A line for each item. An empty basket keeps one line, to count towards N; so does a row that will be skipped.
unnest(list_transform([CASE WHEN $basket IS NOT NULL THEN $items[:] END], lambda l: if(len(l) > 0, l, [NULL]))[1])
