// Package rooms changes game rooms.
package rooms

import (
	"k8s.io/client-go/util/retry"

	v1 "example.com/arcade/apis/v1"
)

// Store reads and writes one room.
type Store interface {
	Get() (*v1.GameRoom, error)
	Put(*v1.GameRoom) error
}

// SetImage changes a room's image, and tries again if someone else wrote first.
func SetImage(store Store, image string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		room, err := store.Get()
		if err != nil {
			return err
		}
		room = room.DeepCopy()
		room.Spec.Image = image
		return store.Put(room)
	})
}
