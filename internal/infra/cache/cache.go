// Package cache is a bounded map in memory.
//
// It holds otter behind an interface, at one instantiation. Go compiles a generic type
// again in every package that can reach it, and otter is large enough for that to cost
// ten seconds a package. Entries are filed under their keys' hashes, since a key in an
// interface would be allocated and then hashed by reflection at every lookup.
package cache

import (
	"context"
	"hash/maphash"
	"time"

	"github.com/maypok86/otter/v2"
)

var seed = maphash.MakeSeed()

// Cache is safe for concurrent use.
type Cache[K comparable, V any] struct{ store store }

// entry keeps its key, so that another with the same hash only misses.
type entry[K comparable, V any] struct {
	key   K
	value V
}

// New returns a cache that holds entries up to a total weight, each for at most life
// of real time. Without weigh, every entry weighs 1.
func New[K comparable, V any](capacity int, life time.Duration, weigh func(K, V) int) Cache[K, V] {
	return Cache[K, V]{newStore(capacity, life, func(_ uint64, held any) uint32 {
		if weigh == nil {
			return 1
		}
		e := held.(*entry[K, V])
		return uint32(weigh(e.key, e.value))
	})}
}

// find is nil if nothing is held for key.
func (c Cache[K, V]) find(key K) *entry[K, V] {
	held, _ := c.store.GetIfPresent(maphash.Comparable(seed, key))
	if e, is := held.(*entry[K, V]); is && e.key == key {
		return e
	}
	return nil
}

// Get returns what is held for key.
func (c Cache[K, V]) Get(key K) (value V, known bool) {
	if e := c.find(key); e != nil {
		return e.value, true
	}
	return value, false
}

// Load is Get, and has one caller fill an absent key while the others wait.
func (c Cache[K, V]) Load(ctx context.Context, key K, load func(context.Context, K) (V, error)) (V, error) {
	if e := c.find(key); e != nil {
		return e.value, nil
	}
	return c.fill(ctx, key, load)
}

func (c Cache[K, V]) fill(ctx context.Context, key K, load func(context.Context, K) (V, error)) (none V, err error) {
	held, err := c.store.load(ctx, maphash.Comparable(seed, key), func(ctx context.Context, _ uint64) (any, error) {
		value, err := load(ctx, key)
		return &entry[K, V]{key, value}, err
	})
	if err != nil {
		return none, err
	}
	if e := held.(*entry[K, V]); e.key == key {
		return e.value, nil
	}
	return load(ctx, key)
}

// Set holds value for key.
func (c Cache[K, V]) Set(key K, value V) {
	c.store.Set(maphash.Comparable(seed, key), &entry[K, V]{key, value})
}

// Forget drops a key, and the result of any load of it that is under way.
func (c Cache[K, V]) Forget(key K) { c.store.Invalidate(maphash.Comparable(seed, key)) }

// Clear drops every key.
func (c Cache[K, V]) Clear() { c.store.InvalidateAll() }

type store interface {
	GetIfPresent(hash uint64) (any, bool)
	Set(hash uint64, held any) (any, bool)
	Invalidate(hash uint64) (any, bool)
	InvalidateAll()
	load(ctx context.Context, hash uint64, load func(context.Context, uint64) (any, error)) (any, error)
}

type otterStore struct{ *otter.Cache[uint64, any] }

//go:noinline
func newStore(capacity int, life time.Duration, weigh func(hash uint64, held any) uint32) store {
	return otterStore{otter.Must(&otter.Options[uint64, any]{
		MaximumWeight: uint64(capacity), Weigher: weigh, ExpiryCalculator: otter.ExpiryWriting[uint64, any](life),
	})}
}

func (s otterStore) load(ctx context.Context, hash uint64, load func(context.Context, uint64) (any, error)) (any, error) {
	return s.Get(ctx, hash, otter.LoaderFunc[uint64, any](load))
}
