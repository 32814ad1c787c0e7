// Package v1 holds the Arcade API.
// +kubebuilder:object:generate=true
// +groupName=arcade.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// GameRoom is one running game.
// +kubebuilder:object:root=true
type GameRoom struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GameRoomSpec `json:"spec"`
}

// GameRoomSpec says what to run, and where.
type GameRoomSpec struct {
	// Image is the game's server.
	Image string `json:"image"`
	// Nodes are the nodes that may host it.
	Nodes *metav1.LabelSelector `json:"nodes,omitempty"`
}
