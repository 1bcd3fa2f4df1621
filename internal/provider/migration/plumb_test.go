package migration

import (
	"context"
	"encoding/json"
	"time"

	"github.com/plumb-tf/plumb"
)

type Queue struct {
	ID       string            `tf:",computed"`
	Name     string            `tf:",replace"`
	Note     string            `tf:",optional"`
	FIFO     bool              `tf:",optional"`
	Delay    int               `tf:",optional"`
	Tags     map[string]string `tf:",optional"`
	Zones    []string          `tf:",optional,set"`
	Retry    *Retry            `tf:",block,list"`
	Rules    []Rule            `tf:"rule,block,set"`
	Timeouts plumb.Timeouts    `tf:",block"`
}

type Retry struct {
	Limit  int
	Target string `tf:",optional"`
}

type Rule struct {
	Match string
	Drop  bool `tf:",optional"`
}

func (q *Queue) Describe(s *plumb.Schema) {
	s.ZeroIsNull()
	plumb.Int(s, &q.Retry.Limit).Default(3)
	plumb.Attr(s, &q.Timeouts).Default(plumb.Timeouts{Create: 10 * time.Minute, Update: 10 * time.Minute})
}

// docs:begin queue
// The SDKv2 resource had SchemaVersion 1, and version 0 needed no change.
var queue = plumb.Resource("shop_queue", newQueues,
	plumb.Upgrade(0, func(_ context.Context, old json.RawMessage) (json.RawMessage, error) { return old, nil }))

// docs:end

type queues struct{ client *Client }

func newQueues(client *Client) queues { return queues{client} }

func (h queues) Create(_ context.Context, want Queue) (Queue, error) {
	h.client.record("create %s", want.Name)
	return h.client.PutQueue(want), nil
}

func (h queues) Read(_ context.Context, have Queue) (Queue, error) { return h.client.Queue(have.ID) }

func (h queues) Update(ctx context.Context, _, want Queue) (Queue, error) {
	h.client.record("update %s within %s", want.Name, timeLeft(ctx))
	return h.client.PutQueue(want), nil
}

func (h queues) Delete(_ context.Context, have Queue) error { return h.client.Delete(have.ID) }

func timeLeft(ctx context.Context) time.Duration {
	deadline, _ := ctx.Deadline()
	return time.Until(deadline).Round(time.Minute)
}

type Topic struct {
	ID       string   `tf:",computed"`
	Name     string   `tf:",identity,replace"`
	Labels   []string `tf:",optional"`
	ETag     string   `tf:"etag,private"`
	Timeouts plumb.Timeouts
}

// The framework's timeouts had only update.
func (t *Topic) Describe(s *plumb.Schema) {
	for _, unused := range []*time.Duration{&t.Timeouts.Create, &t.Timeouts.Read, &t.Timeouts.Delete} {
		plumb.Attr(s, unused).Tag("-")
	}
}

type topics struct{ client *Client }

func newTopics(client *Client) topics { return topics{client} }

func (h topics) Create(ctx context.Context, want Topic) (Topic, error) {
	return h.Update(ctx, Topic{}, want)
}

func (h topics) Read(_ context.Context, have Topic) (Topic, error) { return h.client.Topic(have.ID) }

func (h topics) Update(ctx context.Context, have, want Topic) (Topic, error) {
	h.client.record("update %s within %s", want.Name, timeLeft(ctx))
	topic, etag, err := h.client.PutTopic(want, have.ETag)
	topic.ETag = etag
	return topic, err
}

func (h topics) Delete(_ context.Context, have Topic) error { return h.client.Delete(have.ID) }
