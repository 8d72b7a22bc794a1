using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>GameObjects for loose pieces, each with its own two meshes.</summary>
    internal sealed class PiecePool
    {
        private const int MostSpare = 64, ComponentsOfAPiece = 6;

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
            piece.GetComponents(components);
            // One with children, or with components that a script added, is not as it was made.
            if (spare.Count < MostSpare && piece.transform.childCount == 0 && components.Count == ComponentsOfAPiece) spare.Push(piece);
            else UnityEngine.Object.Destroy(piece.gameObject);
        }

        public void DestroySpare()
        {
            while (spare.Count > 0)
                if (spare.Pop() is var old && old != null) UnityEngine.Object.Destroy(old.gameObject);
        }

        /// <summary>Places a piece that has its meshes, activates it, and gives it its share of a body's mass and motion.</summary>
        public static void Launch(Sliceable piece, Transform parent, Rigidbody from, in PieceBody share)
        {
            var (center, rotation, turn) = (share.Center.ToUnity(), parent.rotation, share.Rotation);
            piece.transform.SetParent(null, false);
            UnityEngine.SceneManagement.SceneManager.MoveGameObjectToScene(piece.gameObject, parent.gameObject.scene);
            piece.transform.SetPositionAndRotation(center, rotation);
            piece.transform.localScale = parent.lossyScale;
            // A collider takes a changed mesh only when it is assigned anew.
            var collider = piece.GetComponent<MeshCollider>();
            (collider.sharedMesh, collider.isTrigger, collider.enabled) = (null, false, true);
            collider.sharedMesh = piece.OwnHull;
            piece.gameObject.SetActive(true);

            var (body, moments) = (piece.GetComponent<Rigidbody>(), share.Moments);
            // Unity reads a moment of zero as a locked axis.
            float Moment(float moment) => Math.Max(moment, 1e-9f);
            (body.isKinematic, body.useGravity) = (false, from == null || from.isKinematic || from.useGravity);
            // The hulls of concave pieces overlap, and would fly apart.
            (body.maxDepenetrationVelocity, body.constraints) = (1, RigidbodyConstraints.None);
            (body.mass, body.centerOfMass) = (Math.Max(share.Mass, 1e-6f), Vector3.zero);
            body.inertiaTensor = new Vector3(Moment(moments.X), Moment(moments.Y), Moment(moments.Z));
            body.inertiaTensorRotation = Quaternion.Inverse(rotation) * new Quaternion(turn.X, turn.Y, turn.Z, turn.W);
            body.angularVelocity = share.Angular.ToUnity();
#if UNITY_6000_0_OR_NEWER
            body.linearVelocity = share.Linear.ToUnity();
#else
            body.velocity = share.Linear.ToUnity();
#endif
        }
    }
}
