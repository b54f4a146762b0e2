-- Every record has a say in the types, so that a late one is not forced into those of the first.
FROM read_json($files, sample_size = -1, union_by_name = true, map_inference_threshold = -1, field_appearance_threshold = 0, hive_partitioning = false)
