using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>From a finished cut to GameObjects.</summary>
    internal sealed class Spawner
    {
        private readonly Registry registry;
        private readonly PiecePool pool = new PiecePool();
        private readonly List<Material> materials = new List<Material>();
        /// <summary>Listeners may cut again, so these are taken for as long as they run.</summary>
        private readonly Stack<SliceResult> spareResults = new Stack<SliceResult>();
        private readonly List<SliceResult> unannounced = new List<SliceResult>();

        public Spawner(Registry registry) => this.registry = registry;

        /// <summary>Adds the new pieces to <paramref name="all"/>, if there is such a list.</summary>
        public void Commit(CutJob job, MeshbladeScene settings, List<GameObject> all = null)
        {
            // What has left the game meanwhile loses its object, and so is skipped.
            for (int k = 0, count = job.Cutter.Summary.Pieces; k < count; k++)
                if (registry.ByObject.TryGetValue(job.Cutter.GetPiece(k).Parent, out var parent) && (parent.Sliceable == null || !parent.Sliceable.gameObject.activeInHierarchy)) registry.Reload(parent);
            registry.Scene.Commit(job.Cutter);
            var (summary, first) = (job.Cutter.Summary, unannounced.Count);
            for (var k = 0; k < summary.Events; k++)
            {
                var change = job.Cutter.GetEvent(k);
                if (change.Reason == Reason.Memory) Debug.LogWarning("meshblade left an object whole, since memory ran out.", settings);
                if (change.Kind == EventKind.Skipped || !registry.ByObject.TryGetValue(change.Object, out var tracked)) continue;
                if (change.Kind == EventKind.Cut) unannounced.Add(Replace(tracked, job, summary, settings));
                else Retire(tracked);
            }
            for (var k = 0; k < summary.Pieces; k++) job.Arrays[k].Baked?.Dispose();
            for (var k = first; k < unannounced.Count; k++) all?.AddRange(unannounced[k].pieces);
            while (unannounced.Count > first)
            {
                var result = unannounced[first];
                unannounced.RemoveAt(first);
                try
                {
                    result.Original.onSliced.Invoke(result);
                    settings.onSliced.Invoke(result);
                }
                catch (Exception error) { Debug.LogException(error, result.Original); }
                if (result.Original != null && !result.pieces.Contains(result.Original.gameObject)) Remove(result.Original);
                spareResults.Push(result);
            }
        }

        public void ReleaseMemory()
        {
            pool.DestroySpare();
            spareResults.Clear();
        }

        private void Retire(Tracked tracked)
        {
            registry.Assign(tracked, 0, null, default);
            if (tracked.Sliceable != null) Remove(tracked.Sliceable);
        }

        public void Remove(Sliceable sliceable)
        {
            if (sliceable.IsPiece)
            {
                pool.Give(sliceable);
                return;
            }
            // Destruction waits for the end of the frame, and the collider must not meet the pieces before it.
            sliceable.gameObject.SetActive(false);
            if (sliceable.destroyOriginal) UnityEngine.Object.Destroy(sliceable.gameObject);
        }

        private SliceResult Replace(Tracked parent, CutJob job, in Summary summary, MeshbladeScene settings)
        {
            var result = spareResults.Count > 0 ? spareResults.Pop() : new SliceResult();
            var (id, body, stump) = (parent.Object, parent.Renderer.GetComponentInParent<Rigidbody>(), -1);
            var parentBody = Describe(body, parent, settings);
            result.Begin(parent.Sliceable, job.Cutter, id, parent.MeshToWorld);
            for (var k = 0; k < summary.Pieces; k++)
            {
                var piece = job.Cutter.GetPiece(k);
                if (piece.Parent != id || piece.Object == 0) continue;
                if (job.Arrays[k].IsAnimated)
                {
                    stump = k;
                    continue;
                }
                var sliceable = Dress(parent, piece, job.Arrays[k]);
                PiecePool.Launch(sliceable, parent.Renderer.transform, body, job.Cutter.GetBody(k, parentBody));
                result.pieces.Add(sliceable.gameObject);
            }
            if (stump >= 0) KeepAnimating(parent, job.Cutter.GetPiece(stump), job.Arrays[stump], result);
            else
            {
                registry.Assign(parent, 0, null, default);
                HandOverChildren(parent.Renderer.transform, result.pieces);
            }
            return result;
        }

        private static ParentBody Describe(Rigidbody body, Tracked parent, MeshbladeScene settings)
        {
            var described = new ParentBody { Density = Math.Max(parent.Sliceable.density, 0), PushSpeed = settings.pushSpeed };
            if (body == null) return described;
            var point = parent.Renderer.transform.position;
            (described.Mass, described.Center) = (body.mass, point.ToCore());
            (described.Linear, described.Angular) = (body.GetPointVelocity(point).ToCore(), body.angularVelocity.ToCore());
            return described;
        }

        private void Paint(Renderer renderer, Tracked parent, int capSubmesh)
        {
            parent.Renderer.GetSharedMaterials(materials);
            if (materials.Count > capSubmesh + 1) materials.RemoveRange(capSubmesh + 1, materials.Count - capSubmesh - 1);
            while (materials.Count <= capSubmesh) materials.Add(materials.Count > 0 ? materials[0] : null);
            materials[capSubmesh] = parent.Sliceable.capMaterial != null ? parent.Sliceable.capMaterial : materials[0];
            renderer.SetSharedMaterials(materials);
        }

        private Sliceable Dress(Tracked parent, in Piece piece, PieceArrays arrays)
        {
            var sliceable = pool.Take();
            sliceable.Inherit(parent.Sliceable);
            arrays.Upload(sliceable.OwnMesh);
            arrays.UploadHull(sliceable.OwnHull);
            var tracked = registry.Track(sliceable.GetComponent<MeshRenderer>());
            (tracked.Filter.sharedMesh, tracked.Sliceable) = (sliceable.OwnMesh, sliceable);
            (tracked.Renderer.enabled, tracked.Renderer.shadowCastingMode) = (true, parent.Renderer.shadowCastingMode);
            Paint(tracked.Renderer, parent, piece.Mesh.CapSubmesh);
            if (arrays.Baked != null) registry.Scene.SetMesh(piece.Object, arrays.Baked);
            registry.Assign(tracked, piece.Object, parent.Source, arrays.Pivot);
            return sliceable;
        }

        /// <summary>The largest piece stays on the renderer, which its Animator knows.</summary>
        private void KeepAnimating(Tracked parent, in Piece piece, PieceArrays arrays, SliceResult result)
        {
            var (sliceable, mesh) = (parent.Sliceable, new Mesh { name = parent.Drawn.name });
            arrays.Upload(mesh);
            if (sliceable.OwnMesh != null) UnityEngine.Object.Destroy(sliceable.OwnMesh);
            (parent.Skinned.sharedMesh, sliceable.OwnMesh, sliceable.ownsMeshes) = (mesh, mesh, true);
            Paint(parent.Renderer, parent, piece.Mesh.CapSubmesh);
            registry.Assign(parent, piece.Object, parent.Source, default);
            result.pieces.Insert(0, sliceable.gameObject);
        }

        /// <summary>Each goes with the piece that it sits on.</summary>
        private void HandOverChildren(Transform parent, List<GameObject> pieces)
        {
            if (pieces.Count == 0 || parent.childCount == 0) return;
            var objects = pieces.ConvertAll(piece => registry.Track(piece.GetComponent<MeshRenderer>()).Object).ToArray();
            for (var k = parent.childCount - 1; k >= 0; k--)
            {
                var child = parent.GetChild(k);
                var carrier = Array.IndexOf(objects, registry.Scene.Carrier(objects, MiddleOf(child).ToCore()));
                // A moving body takes only convex mesh colliders.
                foreach (var collider in child.GetComponentsInChildren<MeshCollider>()) collider.convex = true;
                child.SetParent(pieces[Math.Max(carrier, 0)].transform, true);
            }
        }

        /// <summary>The middle of the meshes that are drawn below a transform, or else its origin.</summary>
        private static Vector3 MiddleOf(Transform child)
        {
            var (sum, count) = (Vector3.zero, 0);
            foreach (var renderer in child.GetComponentsInChildren<Renderer>())
                if (renderer.enabled && (renderer is MeshRenderer || renderer is SkinnedMeshRenderer)) (sum, count) = (sum + renderer.bounds.center, count + 1);
            return count > 0 ? sum * (1f / count) : child.position;
        }
    }
}
