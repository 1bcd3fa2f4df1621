package driver

// A test program's heap is so small that the collector would run during every plan, and take a
// third of its time. These bytes raise the threshold. They are never touched, so they take no memory.
var headroom []byte //nolint:unused // it only has to exist

func init() { headroom = make([]byte, 32<<20) }
