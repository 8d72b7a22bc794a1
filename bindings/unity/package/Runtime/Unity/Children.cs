using System;
using System.Collections.Generic;
using UnityEngine;

namespace Meshblade
{
    /// <summary>What hangs from something that is cut goes with the piece that it sits on.</summary>
    internal static class Children
    {
        public static void HandOver(Registry registry, Tracked parent, List<GameObject> pieces)
        {
            if (pieces.Count == 0 || parent.Holder.transform.childCount == 0) return;
            var (objects, carried) = (pieces.ConvertAll(piece => registry.Track(piece.GetComponent<MeshRenderer>()).Object).ToArray(), new List<Transform>());
            FindCarried(parent.Holder.transform, parent.Whole, carried);
            foreach (var child in carried)
            {
                var carrier = Array.IndexOf(objects, registry.Scene.Carrier(objects, MiddleOf(child).ToCore()));
                foreach (var collider in child.GetComponentsInChildren<MeshCollider>(true)) MakeConvex(collider);
                child.SetParent(pieces[Math.Max(carrier, 0)].transform, true);
            }
        }

        /// <summary>A whole model's parts, levels of detail, bones and colliders are the model itself.</summary>
        private static void FindCarried(Transform parent, WholeModel whole, List<Transform> carried)
        {
            static bool IsOfItsOwn(Component component) => !(component is Transform || component is Collider || component is MeshFilter || (component is Renderer renderer && Sight.IsCoarseLevel(renderer)));
            for (var k = parent.childCount - 1; k >= 0; k--)
            {
                var child = parent.GetChild(k);
                if (whole != null && whole.Parts.Exists(part => part.Holder.transform.IsChildOf(child))) FindCarried(child, whole, carried);
                else if (whole == null || Array.Exists(child.GetComponentsInChildren<Component>(true), IsOfItsOwn)) carried.Add(child);
            }
        }

        /// <summary>A moving body takes only convex mesh colliders, and a player makes a hull only from a mesh that it can read.</summary>
        private static void MakeConvex(MeshCollider collider)
        {
            if (collider.convex || collider.sharedMesh == null || collider.sharedMesh.isReadable)
            {
                collider.convex = true;
                return;
            }
            collider.enabled = false;
            Debug.LogWarning($"meshblade turned off the MeshCollider of \"{collider.name}\", which cannot be made convex; turn on Read/Write in its model's import settings", collider);
        }

        /// <summary>The middle of the meshes that are drawn below a transform, or else its origin.</summary>
        private static Vector3 MiddleOf(Transform child)
        {
            var (sum, count) = (Vector3.zero, 0);
            foreach (var renderer in child.GetComponentsInChildren<Renderer>())
                if (renderer.enabled && Sight.DrawsAMesh(renderer)) (sum, count) = (sum + renderer.bounds.center, count + 1);
            return count > 0 ? sum * (1f / count) : child.position;
        }
    }
}
