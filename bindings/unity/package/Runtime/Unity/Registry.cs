using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>Keeps the library's scene in step with renderers. Those with one mesh share one tree.</summary>
    internal sealed class Registry : IDisposable
    {
        /// <summary>An even scale from this on is taken for an importer's change of units.</summary>
        private const float LeastChangeOfUnits = 30;

        public readonly NativeScene Scene = new NativeScene();
        public readonly Dictionary<ulong, Tracked> ByObject = new Dictionary<ulong, Tracked>();
        private readonly Dictionary<Component, Tracked> byHolder = new Dictionary<Component, Tracked>();
        private readonly Dictionary<(Mesh, float), MeshSource> sources = new Dictionary<(Mesh, float), MeshSource>();
        /// <summary>It is weak, since Unity unloads no mesh that a script can reach.</summary>
        private readonly ConditionalWeakTable<Mesh, object> refused = new ConditionalWeakTable<Mesh, object>();
        private readonly List<(GameObject User, UnityEngine.Object Asset)> adopted = new List<(GameObject, UnityEngine.Object)>();
        private readonly List<Tracked> followed = new List<Tracked>();
        private readonly Looks looks = new Looks();

        public Tracked Track(Renderer renderer)
        {
            if (!byHolder.TryGetValue(renderer, out var tracked)) byHolder.Add(renderer, tracked = new Tracked(renderer));
            return tracked;
        }

        public Tracked TrackWhole(Sliceable root)
        {
            if (!byHolder.TryGetValue(root, out var tracked)) byHolder.Add(root, tracked = new Tracked(root));
            return tracked;
        }

        /// <summary>A renderer whose mesh is read, and which has no object of its own.</summary>
        public Tracked TrackPart(Renderer renderer, Tracked whole)
        {
            var part = Track(renderer);
            if (part.PartOf != whole) Reload(part);
            (part.PartOf, part.Sliceable) = (whole, null);
            if (!ReferenceEquals(part.Current, part.Drawn)) Load(part);
            return part;
        }

        /// <summary>Stops following a whole model.</summary>
        public void Dissolve(Tracked whole)
        {
            Unload(whole);
            byHolder.Remove(whole.Holder);
        }

        /// <summary>Gives something an object that is in the scene, or with 0 takes its object away.</summary>
        public void Assign(Tracked tracked, ulong item, MeshSource source, in Matrix4x4 local)
        {
            if (source != null) source.Users++;
            if (tracked.Source is MeshSource old && --old.Users == 0)
            {
                sources.Remove((old.Original, old.Unit));
                old.Native.Dispose();
            }
            ByObject.Remove(tracked.Object);
            (tracked.Object, tracked.Source, tracked.Local, tracked.Drawn) = (item, source, local, tracked.Holder != null ? tracked.Current : null);
            if (item != 0) ByObject.Add(item, tracked);
        }

        public void Unload(Tracked tracked)
        {
            if (tracked.Object != 0) Scene.Remove(tracked.Object);
            Assign(tracked, 0, null, default);
        }

        /// <summary>It gets a new object when it is next followed.</summary>
        public void Reload(Tracked tracked)
        {
            Unload(tracked);
            tracked.Drawn = null;
            tracked.Whole?.Forget();
        }

        /// <summary>Puts a piece outside the budget, or back in.</summary>
        public void SetCounted(Tracked tracked, bool isCounted)
        {
            using var mesh = Scene.GetMesh(tracked.Object);
            var (old, toWorld) = (tracked.Object, Scene.GetTransform(tracked.Object));
            Assign(tracked, isCounted ? Scene.InsertPiece(mesh, toWorld) : Scene.Insert(mesh, toWorld), tracked.Source, tracked.Local);
            Scene.Remove(old);
            tracked.Follow(Scene, null);
        }

        /// <summary>Of something that has an object, in the world and at density 1.</summary>
        public MassProperties SolidOf(Tracked tracked)
        {
            using var mesh = Scene.GetMesh(tracked.Object);
            return mesh.Ref.Mass(tracked.MeshToWorld.ToCore());
        }

        /// <summary>Of a piece with no body of its own, whose density stands for its share of the mass.</summary>
        public float MassOf(Tracked piece) => piece.Object == 0 ? 0 : Bodies.MassOf(SolidOf(piece), piece.Sliceable.density);

        /// <summary>Reads a mesh again, after it was edited.</summary>
        public void Forget(Mesh mesh)
        {
            refused.Remove(mesh);
            foreach (var tracked in byHolder.Values)
                if (ReferenceEquals(tracked.Drawn, mesh)) Reload(tracked);
        }

        /// <summary>Destroys a mesh or a material once the object that uses it has gone.</summary>
        public void Adopt(GameObject user, UnityEngine.Object asset) => adopted.Add((user, asset));

        /// <summary>Brings one thing up to date in full, as before it is cut.</summary>
        public void FollowNow(Tracked tracked)
        {
            tracked.ForgetBones();
            Follow(tracked, null);
        }

        public void Follow(Tracked tracked, Sight sight)
        {
            tracked.CountFrame();
            if (tracked.PartOf is Tracked whole)
            {
                if (byHolder.ContainsKey(whole.Holder) && whole.Holder != null && tracked.Holder.GetComponentInParent<Sliceable>(true) == whole.Holder) return;
                tracked.PartOf = null;
                Reload(tracked);
            }
            if (tracked.Whole != null ? tracked.IsDrawn && tracked.Whole.Gather(this, tracked) : !ReferenceEquals(tracked.Current, tracked.Drawn)) Load(tracked);
            if (tracked.Object != 0) tracked.Follow(Scene, sight);
        }

        public void FollowAll(Sight sight)
        {
            // Following a whole model adds its parts.
            foreach (var tracked in byHolder.Values) followed.Add(tracked);
            foreach (var tracked in followed)
            {
                if (tracked.Holder != null) Follow(tracked, sight);
                else Dissolve(tracked);
            }
            followed.Clear();
            for (var k = adopted.Count - 1; k >= 0; k--)
            {
                if (adopted[k].User != null) continue;
                Lifetime.End(adopted[k].Asset);
                adopted.RemoveAt(k);
            }
        }

        private void Load(Tracked tracked)
        {
            Unload(tracked);
            (tracked.Origin, tracked.Slots, tracked.BodyOf, tracked.Insides) = (null, null, null, Array.Empty<Inside>());
            var mesh = tracked.Drawn;
            if (tracked.Whole != null ? tracked.Whole.Parts.Count == 0 : mesh == null || mesh.vertexCount == 0 || refused.TryGetValue(mesh, out _)) return;
            try
            {
                var unit = UnitOf(tracked);
                Assign(tracked, 0, tracked.Whole?.Build(unit) ?? Read(tracked, unit), Matrix4x4.Scale(Vector3.one * (1 / unit)));
                if (tracked.PartOf == null) Insert(tracked);
            }
            catch (Exception error) when (error is ArgumentException || error is MeshbladeException)
            {
                Unload(tracked);
                if (mesh != null) refused.Add(mesh, null);
                Debug.LogWarning($"meshblade cannot pick or cut \"{tracked.Holder.name}\": {error.Message}", tracked.Holder);
            }
        }

        /// <summary>What its vertices are multiplied by, so that caps' UVs and hulls are in the world's units.</summary>
        private static float UnitOf(Tracked tracked)
        {
            if (tracked.Sliceable == null || tracked.Skinned != null) return 1;
            var scale = tracked.Holder.transform.lossyScale;
            return scale.x >= LeastChangeOfUnits && Math.Abs(scale.y - scale.x) + Math.Abs(scale.z - scale.x) < 1e-3f * scale.x ? (float)Math.Round(scale.x) : 1;
        }

        private MeshSource Read(Tracked tracked, float unit)
        {
            if (tracked.Renderer.isPartOfStaticBatch) throw new ArgumentException("it is part of a static batch; turn off Batching Static on it");
            if (!sources.TryGetValue((tracked.Drawn, unit), out var source)) sources.Add((tracked.Drawn, unit), source = new MeshSource(tracked.Drawn, unit));
            if (tracked.Skinned != null && tracked.Skinned.bones.Length < source.BindPoses.Length)
                Debug.LogWarning($"meshblade sees \"{tracked.Renderer.name}\" unposed, since its bones are hidden; turn off Optimize Game Objects in its rig's import settings", tracked.Renderer);
            return source;
        }

        private void Insert(Tracked tracked)
        {
            var submeshes = Array.Empty<int>();
            if (tracked.Sliceable != null) (submeshes, tracked.Insides) = looks.InsidesOf(tracked);
            using var filled = submeshes.Length > 0 ? tracked.Source.Native.Ref.WithInsides(submeshes) : null;
            Assign(tracked, Scene.Insert(filled ?? tracked.Source.Native, System.Numerics.Matrix4x4.Identity), tracked.Source, tracked.Local);
        }

        public void Dispose()
        {
            foreach (var tracked in byHolder.Values) tracked.Source?.Native.Dispose();
            foreach (var (_, asset) in adopted) Lifetime.End(asset);
            Scene.Dispose();
        }
    }
}
