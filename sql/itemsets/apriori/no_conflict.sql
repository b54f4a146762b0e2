-- The two last items may stand together. All other pairs have passed this test at an earlier level.
NOT EXISTS (FROM $conflicts WHERE rank = a.last AND other = b.last)
