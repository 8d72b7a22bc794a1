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
            var (id, source, original, volume, stump) = (parent.Object, parent.Source, parent.Sliceable, 0.0, -1);
            result.Begin(original, job.Cutter, id, parent.MeshToWorld);
            for (var k = 0; k < summary.Pieces; k++)
            {
                var piece = job.Cutter.GetPiece(k);
                if (piece.Parent != id) continue;
                volume += Math.Abs(piece.Object != 0 ? piece.Mass.Volume : piece.Mesh.Mass(parent.MeshToWorld.ToCore()).Volume);
                if (piece.Object != 0 && job.Arrays[k].IsAnimated) stump = k;
            }
            var body = parent.Renderer.GetComponentInParent<Rigidbody>();
            var density = body != null && volume > 0 ? (float)(body.mass / volume) : original.density;
            for (var k = 0; k < summary.Pieces; k++)
            {
                var piece = job.Cutter.GetPiece(k);
                if (piece.Parent != id || piece.Object == 0 || k == stump) continue;
                var sliceable = Dress(parent, piece, job.Arrays[k]);
                PiecePool.Launch(sliceable, parent.Renderer.transform, body, piece, density, settings.pushSpeed);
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

        /// <summary>Each goes to the piece whose box is nearest.</summary>
        private static void HandOverChildren(Transform parent, List<GameObject> pieces)
        {
            for (var k = pieces.Count > 0 ? parent.childCount - 1 : -1; k >= 0; k--)
            {
                var (child, nearest, least) = (parent.GetChild(k), pieces[0], float.MaxValue);
                foreach (var piece in pieces)
                {
                    var bounds = piece.GetComponent<MeshRenderer>().bounds;
                    var distance = bounds.SqrDistance(child.position) + 1e-3f * (bounds.center - child.position).sqrMagnitude;
                    if (distance < least) (nearest, least) = (piece, distance);
                }
                // A moving body takes only convex mesh colliders.
                foreach (var collider in child.GetComponentsInChildren<MeshCollider>()) collider.convex = true;
                child.SetParent(nearest.transform, true);
            }
        }
    }
}
