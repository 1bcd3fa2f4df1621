package schemacache

// isPrivate is never asked on Windows, where no executable has a settled stamp.
func isPrivate(string) bool { return false }
