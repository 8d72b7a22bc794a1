using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Meshblade
{
    /// <summary>GameObjects for loose pieces, each with its own meshes.</summary>
    internal sealed class PiecePool
    {
        private const int MostSpare = 64, ComponentsOfAPiece = 6;

        private static readonly List<MeshCollider> Colliders = new List<MeshCollider>();
        private readonly List<Component> components = new List<Component>();
        private readonly Stack<Sliceable> spare = new Stack<Sliceable>();

        /// <summary>It is not yet active.</summary>
        public Sliceable Take()
        {
            while (spare.Count > 0)
                if (spare.Pop() is var old && old != null) return old;
            var piece = new GameObject("Piece");
            piece.SetActive(false);
            piece.AddComponent<MeshFilter>();
            piece.AddComponent<MeshRenderer>();
            piece.AddComponent<MeshCollider>().convex = true;
            piece.AddComponent<Rigidbody>();
            var sliceable = piece.AddComponent<Sliceable>();
            (sliceable.OwnMesh, sliceable.OwnHull, sliceable.ownsMeshes) = (new Mesh { name = "Piece" }, new Mesh { name = "Hull" }, true);
            return sliceable;
        }

        public void Give(Sliceable piece)
        {
            if (spare.Contains(piece)) return;
            piece.gameObject.SetActive(false);
            piece.CancelInvoke();
            piece.OwnMaterials.ForEach(Lifetime.End);
            piece.OwnMaterials.Clear();
            piece.GetComponents(components);
            // One with children, or with components that a script added, is not as it was made.
            var isAsMade = piece.transform.childCount == 0 && components.Count == ComponentsOfAPiece + piece.FurtherHulls.Count;
            if (Application.isPlaying && spare.Count < MostSpare && isAsMade) spare.Push(piece);
            else Lifetime.End(piece.gameObject);
        }

        public void DestroySpare()
        {
            while (spare.Count > 0)
                if (spare.Pop() is var old && old != null) Lifetime.End(old.gameObject);
        }

        /// <summary>Gives a piece its colliders and its place, and activates it.</summary>
        public static void Place(Sliceable piece, PieceArrays arrays, Scene scene, Vector3 position, Quaternion rotation, Vector3 scale)
        {
            piece.transform.SetParent(null, false);
            SceneManager.MoveGameObjectToScene(piece.gameObject, scene);
            piece.transform.SetPositionAndRotation(position, rotation);
            piece.transform.localScale = scale;
            while (1 + piece.FurtherHulls.Count < arrays.HullCount)
            {
                piece.gameObject.AddComponent<MeshCollider>().convex = true;
                piece.FurtherHulls.Add(new Mesh { name = "Hull" });
            }
            for (var k = 0; k <= piece.FurtherHulls.Count; k++) arrays.UploadHull(k, k == 0 ? piece.OwnHull : piece.FurtherHulls[k - 1]);
            LetFall(piece.gameObject);
            piece.gameObject.SetActive(true);
        }

        /// <summary>Makes a piece a moving body, which collides by its hulls, and starts its lifetime.</summary>
        public static void LetFall(GameObject piece)
        {
            if (piece.TryGetComponent(out Sliceable sliceable))
            {
                sliceable.GetComponents(Colliders);
                for (var k = 0; k <= sliceable.FurtherHulls.Count && k < Colliders.Count; k++)
                {
                    var (collider, hull) = (Colliders[k], k == 0 ? sliceable.OwnHull : sliceable.FurtherHulls[k - 1]);
                    // A collider takes a changed mesh only when it is assigned anew.
                    (collider.sharedMesh, collider.convex, collider.isTrigger, collider.enabled) = (null, true, false, hull.vertexCount > 0);
                    collider.sharedMesh = hull;
                }
                if (sliceable.pieceLifetime > 0) sliceable.Invoke(nameof(Sliceable.Despawn), sliceable.pieceLifetime);
            }
            if (piece.TryGetComponent(out Rigidbody body)) (body.isKinematic, body.detectCollisions) = (false, true);
        }

        /// <summary>A kinematic piece can collide by its own triangles, so that a hole in it is open.</summary>
        public static void CollideExactly(Sliceable piece)
        {
            piece.GetComponents(Colliders);
            for (var k = 1; k < Colliders.Count; k++) Colliders[k].enabled = false;
            (Colliders[0].convex, Colliders[0].sharedMesh) = (false, piece.OwnMesh);
        }

        /// <summary>Gives a piece its share of a body's mass and motion.</summary>
        public static void Launch(GameObject piece, Rigidbody from, in PieceBody share)
        {
            var body = piece.GetComponent<Rigidbody>();
            body.useGravity = from == null || from.isKinematic || from.useGravity;
            SetMass(body, share.Mass, share.Moments, share.Rotation);
            SetMotion(body, share.Linear.ToUnity(), share.Angular.ToUnity());
        }

        /// <summary><paramref name="axes"/> takes the world's axes to those of the moments.</summary>
        public static void SetMass(Rigidbody body, float mass, System.Numerics.Vector3 moments, System.Numerics.Quaternion axes)
        {
            // Unity reads a moment of zero as a locked axis.
            float Moment(float moment) => Math.Max(moment, 1e-9f);
            // The hulls of concave pieces overlap, and would fly apart.
            (body.maxDepenetrationVelocity, body.constraints) = (1, RigidbodyConstraints.None);
            (body.mass, body.centerOfMass) = (Math.Max(mass, 1e-6f), Vector3.zero);
            body.inertiaTensor = new Vector3(Moment(moments.X), Moment(moments.Y), Moment(moments.Z));
            body.inertiaTensorRotation = Quaternion.Inverse(body.transform.rotation) * new Quaternion(axes.X, axes.Y, axes.Z, axes.W);
        }

        public static void SetMotion(Rigidbody body, Vector3 linear, Vector3 angular)
        {
            body.angularVelocity = angular;
#if UNITY_6000_0_OR_NEWER
            body.linearVelocity = linear;
#else
            body.velocity = linear;
#endif
        }
    }
}
