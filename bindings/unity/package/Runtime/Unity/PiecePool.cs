using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Meshblade
{
    /// <summary>GameObjects for pieces, each with its own meshes.</summary>
    internal sealed class PiecePool
    {
        private const int MostSpare = 64, ComponentsBesideTheBody = 5;

        private static readonly List<MeshCollider> Colliders = new List<MeshCollider>();
        private readonly List<Component> components = new List<Component>();
        /// <summary>They are kept apart, since Unity cannot take a Rigidbody away at once in a collision's callback.</summary>
        private readonly Stack<Sliceable> spareWithBody = new Stack<Sliceable>(), spareWithNone = new Stack<Sliceable>();

        /// <summary>It is not yet active.</summary>
        public Sliceable Take(bool hasBody)
        {
            var spare = hasBody ? spareWithBody : spareWithNone;
            while (spare.Count > 0)
                if (spare.Pop() is var old && old != null) return old;
            var piece = new GameObject("Piece");
            piece.SetActive(false);
            piece.AddComponent<MeshFilter>();
            piece.AddComponent<MeshRenderer>();
            piece.AddComponent<MeshCollider>().convex = true;
            if (hasBody) piece.AddComponent<Rigidbody>();
            var sliceable = piece.AddComponent<Sliceable>();
            (sliceable.OwnMesh, sliceable.OwnHull, sliceable.ownsMeshes) = (new Mesh { name = "Piece" }, new Mesh { name = "Hull" }, true);
            return sliceable;
        }

        public void Give(Sliceable piece)
        {
            var hasBody = piece.TryGetComponent(out Rigidbody _);
            var spare = hasBody ? spareWithBody : spareWithNone;
            if (spare.Contains(piece)) return;
            piece.gameObject.SetActive(false);
            piece.CancelInvoke();
            piece.OwnMaterials.ForEach(Lifetime.End);
            piece.OwnMaterials.Clear();
            piece.GetComponents(components);
            // One with children, or with components that a script added, is not as it was made.
            var isAsMade = piece.transform.childCount == 0 && components.Count == ComponentsBesideTheBody + (hasBody ? 1 : 0) + piece.FurtherHulls.Count;
            if (!Application.isPlaying || spare.Count >= MostSpare || !isAsMade)
            {
                Lifetime.End(piece.gameObject);
                return;
            }
            piece.transform.SetParent(null, false);
            spare.Push(piece);
        }

        public void DestroySpare()
        {
            foreach (var spare in new[] { spareWithBody, spareWithNone })
                while (spare.Count > 0)
                    if (spare.Pop() is var old && old != null) Lifetime.End(old.gameObject);
        }

        /// <summary>Gives a piece its colliders and its place, and activates it.</summary>
        public static void Place(Sliceable piece, PieceArrays arrays, Scene scene, Vector3 position, Quaternion rotation, Vector3 scale)
        {
            SceneManager.MoveGameObjectToScene(piece.gameObject, scene);
            piece.transform.SetPositionAndRotation(position, rotation);
            piece.transform.localScale = scale;
            while (1 + piece.FurtherHulls.Count < arrays.HullCount)
            {
                piece.gameObject.AddComponent<MeshCollider>().convex = true;
                piece.FurtherHulls.Add(new Mesh { name = "Hull" });
            }
            for (var k = 0; k <= piece.FurtherHulls.Count; k++) arrays.UploadHull(k, k == 0 ? piece.OwnHull : piece.FurtherHulls[k - 1]);
            CollideByHulls(piece);
            if (piece.TryGetComponent(out Rigidbody body))
            {
                (body.isKinematic, body.detectCollisions) = (false, true);
                piece.StartLifetime();
            }
            piece.gameObject.SetActive(true);
        }

        public static void CollideByHulls(Sliceable piece)
        {
            piece.GetComponents(Colliders);
            for (var k = 0; k <= piece.FurtherHulls.Count && k < Colliders.Count; k++)
            {
                var (collider, hull) = (Colliders[k], k == 0 ? piece.OwnHull : piece.FurtherHulls[k - 1]);
                // A collider takes a changed mesh only when it is assigned anew.
                (collider.sharedMesh, collider.convex, collider.isTrigger, collider.enabled) = (null, true, false, hull.vertexCount > 0);
                collider.sharedMesh = hull;
            }
        }

        /// <summary>A piece with no body can collide by its own triangles, so that a hole in it is open.</summary>
        public static void CollideExactly(Sliceable piece)
        {
            piece.GetComponents(Colliders);
            for (var k = 1; k < Colliders.Count; k++) Colliders[k].enabled = false;
            (Colliders[0].convex, Colliders[0].sharedMesh) = (false, piece.OwnMesh);
        }
    }
}
