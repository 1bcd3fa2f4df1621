package migration

import (
	"fmt"
	"maps"
	"sync"

	"github.com/plumb-tf/plumb"
)

// Client is the API that all three kinds of code share. It keeps objects in memory.
type Client struct {
	mu      sync.Mutex
	queues  map[string]Queue
	topics  map[string]Topic
	etags   map[string]string
	history []string
}

func newClient() *Client {
	return &Client{queues: map[string]Queue{}, topics: map[string]Topic{}, etags: map[string]string{}}
}

func (c *Client) record(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.history = append(c.history, fmt.Sprintf(format, args...))
}

// take returns what was recorded, and forgets it.
func (c *Client) take() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	history := c.history
	c.history = nil
	return history
}

func (c *Client) PutQueue(q Queue) Queue {
	c.mu.Lock()
	defer c.mu.Unlock()
	q.ID, q.Tags = "q-"+q.Name, maps.Clone(q.Tags)
	c.queues[q.ID] = q
	return q
}

func (c *Client) Queue(id string) (Queue, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return find(c.queues, id)
}

// PutTopic stores a topic, if the tag is that of its last version, and returns the next tag.
func (c *Client) PutTopic(t Topic, etag string) (Topic, string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t.ID = "t-" + t.Name
	if etag != c.etags[t.ID] {
		return t, "", fmt.Errorf("412: the tag is %q, not %q", c.etags[t.ID], etag)
	}
	c.topics[t.ID], c.etags[t.ID] = Topic{ID: t.ID, Name: t.Name, Labels: t.Labels}, etag+"v"
	return t, etag + "v", nil
}

func (c *Client) Topic(id string) (Topic, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return find(c.topics, id)
}

func (c *Client) Delete(id string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.queues, id)
	delete(c.topics, id)
	return nil
}

func find[T any](objects map[string]T, id string) (T, error) {
	object, found := objects[id]
	if !found {
		return object, plumb.ErrNotFound
	}
	return object, nil
}
