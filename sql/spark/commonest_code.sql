-- The item that Spark counted most often.
SELECT code FROM $codes JOIN $held AS held USING (code) ORDER BY held.count DESC, item ASC LIMIT 1
